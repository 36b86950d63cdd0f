# Apply this after the kustomization in stack/. An empty spec is enough; docs/stack.md has the rest.
apiVersion: gpu.kyma-project.io/v1beta1
kind: Gpu
metadata:
  name: gpu
spec: {}
