#!/usr/bin/env bash
# Runs a command inside the cluster, cancels the first training job that has saved a checkpoint,
# and then lists every job in jobs.txt as "comment|GPUs|state".
set -uo pipefail

"$@" &
workflow=$!
while kill -0 $workflow 2>/dev/null; do
    job=$(squeue --noheader --states=R --format="%i %k" | awk '/train_and_predict/ { print $1 }')
    if [ -n "$job" ] && compgen -G "results/work/state/jobs/*/*.pt" >/dev/null; then
        scancel "$job"
        break
    fi
    sleep 0.2
done
wait $workflow
status=$?
squeue --noheader --states=all --Format="comment:200|,tres-per-job:40|,state" | tr -d " " >jobs.txt
exit $status
