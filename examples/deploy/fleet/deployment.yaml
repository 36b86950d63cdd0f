apiVersion: apps/v1
kind: Deployment
metadata: {name: gpu-labels-fleet, namespace: gpu-labels-fleet}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: gpu-labels-fleet}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gpu-labels-fleet}
    spec:
      serviceAccountName: gpu-labels-fleet
      nodeSelector: {kubernetes.io/os: linux}
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: fleet
          image: gpu-labels
          args: [fleet, --metrics-port=9440]
          env:
            - {name: JAVA_OPTS, value: -Xmx256m} # Enough for 5,000 Nodes.
          ports: [{name: metrics, containerPort: 9440}]
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, initialDelaySeconds: 30}
          readinessProbe: {httpGet: {path: /readyz, port: metrics}}
          resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 512Mi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
