#!/bin/bash
# Tries slurm-array.sh on a throwaway one-node cluster: rejudges 1,000 submissions, kills a task,
# resumes it, and compares the merged table with that of a single run.
#
# For root on Debian 12, with `judge` on PATH. It installs Slurm's packages, which stay.
set -euo pipefail

readonly SUBMISSIONS=1000 SHARDS=4 VICTIM=2
recipes=$(dirname "$(realpath "$0")")
daemons=()

fail() {
    echo "error: $*" >&2
    exit 1
}

wait_until() {
    local deadline=$((SECONDS + 600))
    until "$@"; do
        for daemon in "${daemons[@]}"; do
            kill -0 "$daemon" || fail "a daemon has ended: $(tail -n 20 ./*.log)"
        done
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

install_slurm() (
    # Debian starts a package's daemons unless this file forbids it.
    policy=/usr/sbin/policy-rc.d
    if [[ ! -e $policy ]]; then
        trap 'rm "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' >"$policy"
        chmod +x "$policy"
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        slurmctld slurmd slurm-client munge iproute2
)

# In our own namespaces, the cluster sees no network but loopback, and none of the cgroups.
isolate() {
    hostname localhost
    ip link set lo up
    # Slurm's name look-ups fail on a host whose only address is 127.0.0.1.
    ip address add 127.0.0.2/8 dev lo
    mount -t tmpfs -o ro none /sys/fs/cgroup
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_judged_some() { [[ -f $1 && $(wc -l <"$1") -gt 20 ]]; }

start_cluster() {
    export SLURM_CONF=$PWD/slurm.conf
    mkdir state spool
    cat >"$SLURM_CONF" <<END
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 CoresPerSocket=2 RealMemory=10240
PartitionName=all Nodes=localhost Default=YES
END
    # Nothing above uses cgroups, yet slurmd will not start unless it knows their version.
    echo CgroupPlugin=cgroup/v1 >cgroup.conf
    mungekey --create --keyfile=munge.key
    munged --foreground --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
        --pid-file="$PWD/munged.pid" --seed-file="$PWD/munged.seed" >munged.log 2>&1 &
    daemons+=($!)
    wait_until test -S munge.socket
    slurmctld -D >slurmctld.log 2>&1 &
    daemons+=($!)
    slurmd -D -N localhost >slurmd.log 2>&1 &
    daemons+=($!)
    wait_until node_is_idle
}

stop_cluster() {
    if ((${#daemons[@]} == 3)) && timeout 10 scancel --name=judge; then
        (wait_until queue_is_empty) || true
    fi
    kill "${daemons[@]}" || true
    wait
    rm -rf "$work"
}

make_contest() {
    local number programs=(
        "read a b; echo \$((a + b))"
        "read a b; sleep 0.02; echo \$((b + a))"
        "read a b; echo \$((a * b))"
        "exit 1"
        "if"
    )
    mkdir -p sum/testdata submissions
    touch sum/problem.toml
    for number in 1 2 3; do
        echo "2 $number" >"sum/testdata/$number.in"
        echo $((2 + number)) >"sum/testdata/$number.ans"
    done
    # The comment keeps the cache from taking one submission for another.
    for ((number = 1; number <= SUBMISSIONS; number++)); do
        printf '# %s\n%s\n' "$number" "${programs[number % 5]}" >"submissions/$number.sh"
    done
}

submit() {
    sbatch --parsable --array="$1" "$recipes/slurm-array.sh" "$SHARDS" out "${contest[@]}"
}

# The last two columns are time and memory, which no two runs share.
verdicts() { cut -d, -f1-8 "$1"; }

if [[ ${1-} != --in-namespaces ]]; then
    ((EUID == 0)) || fail "run this as root"
    command -v judge >/dev/null || fail "judge is not on PATH"
    install_slurm
    exec unshare --net --uts --mount bash "$0" --in-namespaces
fi
isolate
work=$(mktemp -d)
trap stop_cluster EXIT
# munged insists that everyone can reach its socket.
chmod 755 "$work"
cd "$work"
start_cluster
make_contest
contest=(submissions -p sum --no-expect)

echo "== $SUBMISSIONS submissions in $SHARDS tasks, of which task $VICTIM is killed"
job=$(submit "1-$SHARDS")
wait_until has_judged_some "slurm-${job}_$VICTIM.out"
scancel --signal=KILL --full "${job}_$VICTIM"
wait_until queue_is_empty
if judge merge out/shard-*.json --quiet; then
    fail "the merge did not miss the killed task"
fi

echo "== Resuming task $VICTIM"
job=$(submit "$VICTIM")
wait_until queue_is_empty
tail -n 1 "slurm-${job}_$VICTIM.out" | grep reused || fail "the task started from scratch"
judge merge out/shard-*.json --quiet --csv merged.csv

echo "== A single run"
JUDGE_CACHE_DIR=$work/cache judge run "${contest[@]}" --quiet --csv single.csv
diff <(verdicts single.csv) <(verdicts merged.csv)
echo "The tables agree on all $(($(wc -l <merged.csv) - 1)) submissions."
