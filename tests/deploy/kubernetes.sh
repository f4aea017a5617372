#!/usr/bin/env bash
# A real API server checks the manifests strictly, against the restricted pod security standard too.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
need etcd kube-apiserver kubectl openssl

start etcd etcd --data-dir "$work/etcd" --listen-peer-urls "http://$net.1:2380" \
  --listen-client-urls "http://$net.1:2379" --advertise-client-urls "http://$net.1:2379"
openssl genrsa -out "$work/key.pem" 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,check,1,system:masters" >"$work/tokens.csv"
start api kube-apiserver --etcd-servers "http://$net.1:2379" --bind-address "$net.1" \
  --advertise-address 192.0.2.1 --endpoint-reconciler-type none --cert-dir "$work/certificates" \
  --token-auth-file "$work/tokens.csv" --service-cluster-ip-range 10.96.0.0/16 \
  --service-account-issuer check --service-account-key-file "$work/key.pem" \
  --service-account-signing-key-file "$work/key.pem"

kube() {
  KUBECONFIG=/dev/null kubectl --server "https://$net.1:6443" --insecure-skip-tls-verify \
    --token "$token" --cache-dir "$work/cache" --warnings-as-errors "$@"
}
await kube get --raw /readyz
kube apply --validate=strict -f deploy/kubernetes/namespace.yaml
kube apply --validate=strict --dry-run=server -f deploy/kubernetes
sed "s/START_AT/'$(date +%s)'/" deploy/kubernetes/load/job.yaml | kube apply --validate=strict --dry-run=server -f -

# So that a pass means something.
for mistake in s/periodSeconds/periodSecond/ s/runAsNonRoot:.true/runAsGroup:\ 0/; do
  if sed "$mistake" deploy/kubernetes/server.yaml |
    kube apply --validate=strict --dry-run=server -f - >/dev/null 2>&1; then
    echo "the API server let this through: $mistake" && exit 1
  fi
done
