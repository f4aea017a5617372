# Each alert is quiet while all is well, and fires once the trouble of the sixth minute lasts.
rule_files: [../../deploy/monitoring/alerts.yml]

tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="ttt", instance="a"}', values: 1x5 0x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttNodeDown, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttNodeDown
        exp_alerts:
          - exp_labels: { severity: warning, job: ttt, instance: a }
            exp_annotations:
              summary: "a does not answer"

  - interval: 1m
    input_series:
      - { series: 'ttt_ready{instance="a"}', values: 0x15 }
      - { series: 'ttt_ready{instance="b"}', values: 1x5 stale }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttNoNodeReady, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttNoNodeReady
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: "No node is ready, so play waits; check the store"

  - interval: 1m
    input_series:
      - { series: 'ttt_store_failures_total{instance="a"}', values: 0x5 1+1x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttStoreFailing, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttStoreFailing
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "Commits failed on a"

  - interval: 1m
    input_series:
      - { series: 'ttt_leases_total{instance="a"}', values: 1x5 2+1x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttLeaseKeepsEnding, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttLeaseKeepsEnding
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a keeps losing its lease; check its load and its link to the database"

  - interval: 1m
    input_series:
      - { series: 'ttt_nodes{instance="a"}', values: 3x15 }
      - { series: 'ttt_nodes_linked{instance="a"}', values: 3x5 2x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttNodesCutOff, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttNodesCutOff
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a cannot reach every other node"

  - interval: 1m
    input_series:
      - { series: 'ttt_move_latency_seconds_bucket{le="0.1"}', values: 0+100x5 500x10 }
      - { series: 'ttt_move_latency_seconds_bucket{le="1"}', values: 0+100x16 }
      - { series: 'ttt_move_latency_seconds_bucket{le="+Inf"}', values: 0+100x16 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttMovesSlow, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttMovesSlow
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "One move in a hundred takes over 250 ms"

  - interval: 1m
    input_series:
      - { series: 'ttt_refusals_total{instance="a", cause="too_many_matches"}', values: 0x5 1+1x10 }
      - { series: 'ttt_refusals_total{instance="a", cause="not_your_turn"}', values: 0+1x15 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttServerFull, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttServerFull
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, cause: too_many_matches }
            exp_annotations:
              summary: "a turns players away: too_many_matches"

  - interval: 1m
    input_series:
      - { series: 'ttt_matches_damaged{instance="a"}', values: 0x5 1x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttMatchesDamaged, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttMatchesDamaged
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a has set damaged matches aside; 'ttt admin status' lists them"

  - interval: 1m
    input_series:
      - { series: 'ttt_store_read_failures_total{instance="a"}', values: 0x5 1+1x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttStoreReadsFailing, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttStoreReadsFailing
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "Reads from the store failed on a"

  - interval: 1m
    input_series:
      - { series: 'ttt_ready{instance="a"}', values: 1x5 0x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttNodeNotReady, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttNodeNotReady
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a takes no moves; its log says why, as when its store has been deleted"

  - interval: 1m
    input_series:
      - { series: 'ttt_addresses_slowed{instance="a"}', values: 0x5 1x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: TttAddressSlowed, exp_alerts: [] }
      - eval_time: 14m
        alertname: TttAddressSlowed
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "An address keeps passing its budget on a; 'ttt admin status' shows which"
