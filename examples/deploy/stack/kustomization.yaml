# The controller that runs the GPU Operator from ../gpu.yaml. See docs/stack.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - crd.yaml
  - rbac.yaml
  - deployment.yaml
images:
  - name: gpu-labels-stack
    newName: gpu-labels-stack # Where you pushed the image that ../Containerfile builds with --target stack.
    newTag: 0.1.0
