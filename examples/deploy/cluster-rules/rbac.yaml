# What the agent and the fleet controller need for --cluster-rules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gpu-labels-rules}
rules:
  - {apiGroups: [nfd.k8s-sigs.io, nfd.openshift.io], resources: [nodefeaturerules], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: gpu-labels-rules}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gpu-labels-rules}
subjects:
  - {kind: ServiceAccount, name: gpu-labels-agent, namespace: gpu-labels}
  - {kind: ServiceAccount, name: gpu-labels-fleet, namespace: gpu-labels-fleet}
