# TttNodeDown expects the scrape job to be called ttt.
groups:
  - name: ttt
    rules:
      - alert: TttNodeDown
        expr: up{job="ttt"} == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: TttNoNodeReady
        expr: absent(ttt_ready == 1)
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "No node is ready, so play waits; check the store"

      - alert: TttStoreFailing
        expr: increase(ttt_store_failures_total[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Commits failed on {{ $labels.instance }}"

      - alert: TttLeaseKeepsEnding
        expr: increase(ttt_leases_total[15m]) > 2
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps losing its lease; check its load and its link to the database"

      - alert: TttNodesCutOff
        expr: ttt_nodes_linked < ttt_nodes
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot reach every other node"

      - alert: TttMovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(ttt_move_latency_seconds_bucket[5m]))) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "One move in a hundred takes over 250 ms"

      - alert: TttServerFull
        expr: increase(ttt_refusals_total{cause=~"too_many_connections|too_many_matches"}[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} turns players away: {{ $labels.cause }}"

      - alert: TttMatchesDamaged
        expr: ttt_matches_damaged > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has set damaged matches aside; 'ttt admin status' lists them"

      - alert: TttStoreReadsFailing
        expr: increase(ttt_store_read_failures_total[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Reads from the store failed on {{ $labels.instance }}"

      - alert: TttNodeNotReady
        expr: ttt_ready == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} takes no moves; its log says why, as when its store has been deleted"

      - alert: TttAddressSlowed
        expr: avg_over_time(ttt_addresses_slowed[5m]) > 0.5
        labels: { severity: warning }
        annotations:
          summary: "An address keeps passing its budget on {{ $labels.instance }}; 'ttt admin status' shows which"
