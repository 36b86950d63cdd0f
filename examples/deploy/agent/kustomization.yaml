# The agent with no privilege. See docs/cluster.md for what it can see, and for the overlays.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - policy.yaml
  - daemonset.yaml
images:
  - name: gpu-labels
    newName: gpu-labels # Where you pushed the image that ../Containerfile builds.
    newTag: 0.1.0
