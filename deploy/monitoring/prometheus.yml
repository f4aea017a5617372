global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: ttt
    static_configs:
      - targets: ["node1:7380", "node2:7380"]
