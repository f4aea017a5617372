# It needs the image from deploy/Dockerfile, a PostgreSQL database, and that database's URL:
#   kubectl -n ttt create secret generic ttt-store --from-file=url=FILE
apiVersion: apps/v1
kind: Deployment
metadata: { name: ttt, namespace: ttt }
spec:
  replicas: 3
  selector:
    matchLabels: { app: ttt }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app: ttt }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "7380" }
    spec:
      automountServiceAccountToken: false
      # The service's variables would be called TTT_ too.
      enableServiceLinks: false
      # Above the drain's delay plus its time.
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: ttt }
      containers:
        - name: ttt-server
          image: ttt:0.3.0
          ports:
            - { name: players, containerPort: 7306 }
            - { name: http, containerPort: 7380 }
          env:
            - name: TTT_STORE
              valueFrom:
                secretKeyRef: { name: ttt-store, key: url }
            - name: TTT_ADVERTISE
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
            - { name: TTT_PUBLIC_URL, value: "http://play.example.org/" }
            # The network that Prometheus is on.
            - { name: TTT_METRICS_FROM, value: 10.0.0.0/8 }
            - { name: TTT_THREADS, value: "2" }
            - { name: TTT_LOG_FORMAT, value: json }
            # It serves on while the pod is taken out of the service.
            - { name: TTT_DRAIN_DELAY, value: 5s }
          # It listens only once it has joined, which may follow a migration.
          # A node answers nothing while it migrates the database, and a restart would begin that again.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 43200
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 1
            failureThreshold: 2
          # Not /readyz: a node waits out a database outage by itself.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata: { name: ttt, namespace: ttt }
spec:
  type: LoadBalancer
  # Keeps each client's address, which the limits count by.
  externalTrafficPolicy: Local
  selector: { app: ttt }
  ports:
    - { name: players, port: 7306, targetPort: players }
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: ttt, namespace: ttt }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: ttt }
