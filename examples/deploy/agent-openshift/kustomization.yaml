# The privileged agent, with the security context constraints that OpenShift needs to admit it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../agent-privileged
  - constraints.yaml
patches:
  - target: {kind: Namespace}
    patch: |
      # Without this, the project's default node selector could keep the agent off GPU nodes.
      - {op: add, path: /metadata/annotations, value: {openshift.io/node-selector: ""}}
