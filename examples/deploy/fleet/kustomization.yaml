# Labels every Node from its own object. See docs/cluster.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - deployment.yaml
images:
  - name: gpu-labels
    newName: gpu-labels # Where you pushed the image that ../Containerfile builds.
    newTag: 0.1.0
