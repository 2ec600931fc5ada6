#!/usr/bin/env bash
# Runs a command beside a real one-node SLURM cluster that has one pretend GPU:
#   sudo tests/system/with_slurm.sh snakemake --profile profiles/slurm ...
# The daemons listen on every interface, so everything runs in private network, mount and process
# namespaces, which end with the command. Needs root, and Debian's slurm-wlm, munge and iproute2.
set -euo pipefail

if [ -z "${CLUSTER:-}" ]; then
    CLUSTER=$(mktemp -d)
    trap 'rm -rf "$CLUSTER"' EXIT
    export CLUSTER
    unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
    exit
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, SLURM cannot resolve localhost

chmod 755 "$CLUSTER"
mkdir "$CLUSTER"/{etc,state,spool}
mknod "$CLUSTER/gpu0" c 1 3
echo "Name=gpu File=$CLUSTER/gpu0" >"$CLUSTER/etc/gres.conf"
cat >"$CLUSTER/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost
AuthInfo=socket=$CLUSTER/munge.socket
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/spool
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/slurmd.pid
SlurmctldLogFile=$CLUSTER/slurmctld.log
SlurmdLogFile=$CLUSTER/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
GresTypes=gpu
NodeName=localhost CPUs=4 RealMemory=16000 Gres=gpu:1
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
mount --bind "$CLUSTER/etc" /etc/slurm # the job-step plugin drops SLURM_CONF

mungekey --create --keyfile "$CLUSTER/munge.key"
munged --force --key-file "$CLUSTER/munge.key" --socket "$CLUSTER/munge.socket" \
    --pid-file "$CLUSTER/munged.pid" --log-file "$CLUSTER/munged.log" --seed-file "$CLUSTER/seed"
slurmctld
slurmd -N localhost

for _ in $(seq 60); do
    if [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 0.5
done
tail "$CLUSTER"/*.log >&2
exit 1
