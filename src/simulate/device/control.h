// Where a thread is, and what it waits for.
#pragma once

SIM(meet) { return pause(lane, site, Stop::meeting), 0; }

// Once round a loop in which lanes do not meet.
SIM(loop) {
    if (__builtin_expect(--lane.fuel <= 0, 0)) pause(lane, site, Stop::fuel);
    return 0;
}

SIM(call) {
    // A lane's stack grows down from its local memory.
    char* frame;
    asm("mov %%rsp, %0" : "=r"(frame));
    if (lane.local - frame > stack_size / 4 * 3) unsupported(lane, site, "calls that are nested so deeply");
    // On the GPU a function that calls another has a frame of at least 16 bytes.
    if (lane.call->depth * 16 > lane.place->stack_limit) fault(lane, site, Fault::stack);
    Call* known = lane.call->first_callee;
    lane.call = known && known->site == site ? known : lane.place->services->callee(lane.call, site);
    return lane.call->users++;
}
SIM(returned) {
    Call* left = lane.call;
    lane.call = left->caller;
    if (--left->users == 0 && left->depth > kept_depth) lane.place->services->forget(left);
    return 0;
}
SIM(check_callee, u64 address) { return lane.place->services->check_callee(lane, site, address), 0; }

SIM(unsupported, u64 what) { unsupported(lane, site, reinterpret_cast<const char*>(what)); }
SIM(unreachable) { fault(lane, site, Fault::unreachable); }
SIM(trap) { fault(lane, site, Fault::trap); }
SIM(debugtrap) { fault(lane, site, Fault::trap); }
SIM(ubsantrap, u64) { fault(lane, site, Fault::trap); }

// It ends all the lanes that reach it together.
SIM(amdgcn_endpgm) { unsupported(lane, site, "the instruction s_endpgm"); }

SIM(amdgcn_s_barrier) { return pause(lane, site, Stop::barrier), 0; }
SIM(amdgcn_wave_barrier) { return pause(lane, site, Stop::meeting), 0; }
SIM(amdgcn_s_sleep, u64) { return pause(lane, site, Stop::sleep), 0; }

// The barrier among blocks of GPUs before gfx942 and gfx1100. Its word counts arrivals.
SIM(amdgcn_ds_gws_barrier, u64 others, u64) {
    u64 round = __atomic_fetch_add(lane.place->grid_barrier, 1, __ATOMIC_SEQ_CST) / (others + 1);
    while (__atomic_load_n(lane.place->grid_barrier, __ATOMIC_SEQ_CST) / (others + 1) == round)
        pause(lane, site, Stop::sleep);
    return 0;
}

// The interrupt with which `printf` and `malloc` call the host.
SIM(amdgcn_s_sendmsg, u64 message, u64) {
    if (message != 1) unsupported(lane, site, "the instruction s_sendmsg, other than as an interrupt");
    return lane.place->services->serve_host_calls(), 0;
}

// A clock is read once for a wavefront.
SIM(readcyclecounter) { return sim_amdgcn_readfirstlane(lane, site, lane.place->services->cycles(lane)); }
SIM(readsteadycounter) { return sim_amdgcn_readfirstlane(lane, site, lane.place->services->real_time(lane)); }
SIM(amdgcn_s_memtime) { return sim_readcyclecounter(lane, site); }
SIM(amdgcn_s_memrealtime) { return sim_readsteadycounter(lane, site); }
SIM(amdgcn_s_sendmsg_rtn, u64 message) {
    if (message != 0x83) unsupported(lane, site, "the instruction s_sendmsg_rtn, other than for the time");
    return sim_readsteadycounter(lane, site);
}

SIM(amdgcn_workitem_id_x) { return lane.id[0]; }
SIM(amdgcn_workitem_id_y) { return lane.id[1]; }
SIM(amdgcn_workitem_id_z) { return lane.id[2]; }
SIM(amdgcn_workgroup_id_x) { return lane.place->id[0]; }
SIM(amdgcn_workgroup_id_y) { return lane.place->id[1]; }
SIM(amdgcn_workgroup_id_z) { return lane.place->id[2]; }
SIM(amdgcn_wavefrontsize) { return lane.wave->size; }
SIM(amdgcn_kernarg_segment_ptr) { return u64(lane.place->arguments); }
SIM(amdgcn_implicitarg_ptr) { return u64(lane.place->hidden_arguments); }
SIM(amdgcn_dispatch_ptr) { return u64(lane.place->packet); }
SIM(amdgcn_dispatch_id) { return lane.place->dispatch_id; }
SIM(amdgcn_lds_kernel_id) { return lane.place->kernel_id; }
SIM(amdgcn_groupstaticsize) { return lane.place->fixed_shared_size; }
