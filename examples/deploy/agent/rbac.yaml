apiVersion: v1
kind: Namespace
metadata:
  name: gpu-labels
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gpu-labels-agent
  namespace: gpu-labels
---
# RBAC cannot name "its own Node"; policy.yaml does that.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gpu-labels-agent
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, patch]
  # For the audit, in which GPUs that DRA offers count as advertised.
  - apiGroups: [resource.k8s.io]
    resources: [resourceslices]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gpu-labels-agent
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gpu-labels-agent}
subjects:
  - {kind: ServiceAccount, name: gpu-labels-agent, namespace: gpu-labels}
---
# Events about Nodes live in the namespace "default". get and patch raise the count of a finding that comes back.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gpu-labels-agent
  namespace: default
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [create, get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gpu-labels-agent
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gpu-labels-agent}
subjects:
  - {kind: ServiceAccount, name: gpu-labels-agent, namespace: gpu-labels}
