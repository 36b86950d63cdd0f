apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  name: gpu-labels-agent
allowPrivilegedContainer: true
allowHostDirVolumePlugin: true
allowHostIPC: false
allowHostNetwork: false
allowHostPID: false
allowHostPorts: false
readOnlyRootFilesystem: true
runAsUser: {type: RunAsAny}
seLinuxContext: {type: RunAsAny}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
volumes: [configMap, hostPath, projected]
users:
  - system:serviceaccount:gpu-labels:gpu-labels-agent
