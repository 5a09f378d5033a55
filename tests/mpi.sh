#!/usr/bin/env bash
# mpi.sh PROGRAM: runs the MPI example with Open MPI, on this machine alone.
set -euo pipefail

if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
# Shared memory between ranks, loopback to the launcher, and no search for displays or devices.
export HWLOC_COMPONENTS=-gl,-opencl
this_machine=(--mca plm isolated --mca pml ob1 --mca btl self,vader --mca osc sm
    --mca btl_vader_single_copy_mechanism none --mca oob_tcp_if_include 127.0.0.0/8)

# With three ranks the tree is uneven.
for ranks in 2 3; do
    mpirun "${this_machine[@]}" --oversubscribe --bind-to none -n $ranks "$1"
done
