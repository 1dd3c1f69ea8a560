//! The list of rules. Each is one file, in the folder of its subject.

use super::registry::Rule;

/// Declares each rule's module, and lists its `RULE`. `cargo fmt` does not look into a macro, so give `rustfmt` the files.
macro_rules! rules {
    ($($subject:ident { $($rule:ident,)* })*) => {
        $(pub mod $subject { $(pub mod $rule;)* })*
        pub const ALL: &[&Rule] = &[$($(&$subject::$rule::RULE,)*)*];
    };
}

rules! {
    preprocessor {
        malformed,
        includes,
        stand_ins,
        pastes,
        portable_arms,
        prologue,
        error_directives,
        project_macros,
        silence,
    }
    dialect {
        assembly,
        chevrons,
        dependent_bases,
        dependent_templates,
        dependent_types,
        dynamic_shared,
        empty_braces,
        execution_spaces,
        late_alignas,
        late_static,
        launch_bounds,
        leaked_macros,
        missing_returns,
        own_functions,
        own_operators,
        pragmas,
        returned_locals,
        shifts,
        skipped_initializers,
        spaces_by_pass,
        static_symbols,
        textures,
        thread_indices,
        unset_memory,
        unused_members,
        vectors,
    }
    api {
        c_headers,
        capability,
        captured_names,
        case_labels,
        cub_namespace,
        device_asserts,
        device_clock,
        device_launches,
        driver_results,
        enum_numbers,
        hidden_types,
        last_error,
        libraries,
        names,
        overloads,
        removed_names,
        tags,
    }
    warps {
        fixed_warps,
        loops_in_step,
        narrow_ballots,
        native_fragments,
        native_width,
        slow_fragments,
        torch_helpers,
        warp_size,
    }
    lockstep {
        spin_locks,
        spin_waits,
        split_calls,
    }
    limits {
        grid_size,
        inferred_bounds,
        shared_memory,
    }
    strings {
        loaded_names,
        runtime_sources,
    }
}
