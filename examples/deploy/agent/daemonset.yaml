apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpu-labels-agent
  namespace: gpu-labels
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gpu-labels-agent}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gpu-labels-agent}
    spec:
      serviceAccountName: gpu-labels-agent
      nodeSelector: {kubernetes.io/os: linux}
      # It must run under any taint, its own among them, or nothing would ever lift one.
      tolerations:
        - operator: Exists
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: agent
          image: gpu-labels
          # Add --mig-strategy or --config-dir to match the device plugin.
          args: [agent, --node=$(NODE_NAME), --metrics-port=9440]
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            # NVIDIA's container runtime then mounts NVML and the devices, without allocating a GPU.
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: utility}
          ports:
            - {name: metrics, containerPort: 9440}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            initialDelaySeconds: 30
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
          resources:
            requests: {cpu: 10m, memory: 128Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
