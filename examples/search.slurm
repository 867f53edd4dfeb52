#!/usr/bin/env bash
# Runs a search as a Slurm array, with a last job that merges the shards and prints the answer.
#
# Usage, on a login node: examples/search.slurm FOLDER SHARDS COMMAND...
#   examples/search.slurm run1 64 find java 'nextLong() == 0' --seeds 0..2^44 --force
#
# COMMAND is a find, crack or odds with no --shard or --journal. FOLDER, which all nodes must share,
# gets the journals, the logs and answer.txt. After a time limit or a lost node, run the same line
# again: each shard goes on from its journal. $UNROLL names the program, if it is not on the PATH.
#
#SBATCH --cpus-per-task=16
#SBATCH --time=12:00:00
#SBATCH --requeue
set -euo pipefail

unroll=${UNROLL:-unroll}

submit() {
  if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 FOLDER SHARDS COMMAND..." >&2
    exit 2
  fi
  local folder=$1 shards=$2 array
  mkdir -p "$folder"
  array=$(sbatch --parsable --array="1-$shards" --output="$folder/shard-%a.log" "$0" --shard "$@")
  # It runs after failed shards too, to say which they are.
  sbatch --dependency="afterany:${array%%;*}" --output="$folder/merge.log" "$0" --merge "$@"
}

search_shard() {
  local folder=$1 shard=$SLURM_ARRAY_TASK_ID/$2
  exec "$unroll" "${@:3}" --shard "$shard" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --journal "$folder/shard-${shard/\//-of-}.journal"
}

# Ranges are missing where a shard failed, or where a find stopped at its --limit. The search's own
# command does what it still needs of them.
merge_shards() {
  local folder=$1
  rm -f "$folder/answer.txt"
  "$unroll" merge "$folder"/shard-*.journal -o "$folder/all.journal" || [[ $? == [13] ]]
  "$unroll" "${@:3}" --threads "${SLURM_CPUS_PER_TASK:-1}" --journal "$folder/all.journal" \
    >"$folder/answer.partial"
  mv "$folder/answer.partial" "$folder/answer.txt"
}

case ${1:-} in
--shard) search_shard "${@:2}" ;;
--merge) merge_shards "${@:2}" ;;
*) submit "$@" ;;
esac
