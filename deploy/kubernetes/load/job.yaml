# Four generators that begin together. docs/load-testing.md says how to start them and join their results.
apiVersion: batch/v1
kind: Job
metadata: { name: ttt-load, namespace: ttt }
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # One that started again would be late, and its results could not be joined.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: 900
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: ttt-load
          image: ttt:0.3.0
          # The pod's log is then its JSON alone. Anything else shows in `kubectl describe`.
          command: [sh, -c, 'exec ttt-load --json --seed "$JOB_COMPLETION_INDEX" "$@" 2>/dev/termination-log', sh]
          args: [--server, ttt, --matches, "1000", --threads, "2", --duration, 1m, --start-at, START_AT]
          resources:
            requests: { cpu: "2", memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
