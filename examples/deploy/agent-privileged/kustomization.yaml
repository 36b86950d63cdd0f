# The agent with the host's root mounted read-only, and the privilege to read MIG and vGPU. It loads
# the host's own NVML, so it needs no NVIDIA container runtime, and sees the host's os-release.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../agent
patches:
  - target: {kind: Namespace}
    patch: |
      - {op: add, path: /metadata/labels, value: {pod-security.kubernetes.io/enforce: privileged}}
  - target: {kind: DaemonSet}
    patch: |
      - {op: remove, path: /spec/template/spec/securityContext}
      - op: add
        path: /spec/template/spec/volumes
        value: [{name: host, hostPath: {path: /, type: Directory}}]
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts
        value: [{name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}]
      - op: replace
        path: /spec/template/spec/containers/0/securityContext
        value: {privileged: true, runAsUser: 0, readOnlyRootFilesystem: true}
      - {op: replace, path: /spec/template/spec/containers/0/env/1/value, value: void}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --root=/host}
