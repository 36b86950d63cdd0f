# Confines each agent to the labels, annotations and taints of the Node that its token is bound to.
# If you rename the namespace or the service account, change the user name below too.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gpu-labels-agent
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [nodes, nodes/status]
  matchConditions:
    - name: is-the-agent
      expression: request.userInfo.username == 'system:serviceaccount:gpu-labels:gpu-labels-agent'
  variables:
    - {name: spec, expression: "dyn(object.spec)"}
    - {name: oldSpec, expression: "dyn(oldObject.spec)"}
  validations:
    - expression: >-
        request.userInfo.?extra[?'authentication.kubernetes.io/node-name'][0].orValue('') == object.metadata.name
      message: an agent may change only the Node that it runs on
      reason: Forbidden
    - expression: >-
        variables.spec.all(field, field == 'taints' ||
          (field in variables.oldSpec && variables.spec[field] == variables.oldSpec[field])) &&
        variables.oldSpec.all(field, field == 'taints' || field in variables.spec) &&
        object.metadata.?finalizers == oldObject.metadata.?finalizers &&
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
      message: an agent may change only labels, annotations and taints
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gpu-labels-agent
spec:
  policyName: gpu-labels-agent
  validationActions: [Deny]
