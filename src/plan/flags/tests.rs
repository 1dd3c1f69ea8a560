use super::*;
use crate::plan::base::Base;

fn read_on(windows: bool, args: &[&str]) -> crate::error::Result<Flags> {
    let (base, mut flags) = (Base::at(Path::new("/work")), Flags::default());
    let args: Vec<_> = args.iter().map(|arg| arg.to_string()).collect();
    Reader { base: &base, windows }.nvcc(&args, &mut flags).map(|_| flags)
}

fn read(args: &[&str]) -> Flags {
    read_on(false, args).unwrap()
}

#[test]
fn the_table_is_sorted_and_gives_its_reasons() {
    assert!(table::OPTIONS.is_sorted_by_key(|row| row.option));
    for row in table::OPTIONS.iter() {
        assert!(!["drop", "refuse"].contains(&row.action) || !row.note.is_empty(), "{row:?}");
    }
}

#[test]
fn every_row_has_an_effect_or_a_reason_in_each_spelling() {
    for row in table::OPTIONS.iter().filter(|row| !["forward", "options-file"].contains(&row.action)) {
        let value = match (row.value, row.action) {
            ("", "language") => "cu",
            ("", _) => "2",
            (value, _) => value,
        };
        let spellings = [row.option, row.short].into_iter().flat_map(|name| match row.takes {
            "" => vec![vec![name.to_owned()]],
            _ => vec![vec![format!("{name}={value}")], vec![name.to_owned(), value.to_owned()]],
        });
        for args in spellings {
            let (base, mut flags) = (Base::default(), Flags::default());
            match (Reader { base: &base, windows: false }).nvcc(&args, &mut flags) {
                Ok(arguments) => {
                    assert!(arguments.sources.is_empty(), "{args:?}");
                    assert_eq!(
                        arguments.requests.len(),
                        usize::from(["phase", "driver"].contains(&row.action)),
                        "{args:?}"
                    );
                    assert!(flags != Flags::default() || !arguments.requests.is_empty(), "{args:?}");
                }
                Err(error) => assert_eq!((row.action, error.help.as_str()), ("refuse", row.note)),
            }
        }
    }
}

#[test]
fn lists_split_as_nvcc_splits_them() {
    let flags = read(&["-DA=1,B=2", r#"-DS="x,y""#, r"-DC=x\,y", "-D=E", "-D", "F(a,b)=a b", r#"-DQ=\"q\""#]);
    assert_eq!(flags.defines, ["A=1", "B=2", r#"S="x,y""#, "C=x,y", "E", "F(a,b)=a b", r#"Q="q""#]);
    let flags = read(&["-Xcompiler", "-fPIC -Wall,-O2", "--compiler-options", "'-mavx2'", r"-Xcompiler=-Wl\,-z\,now"]);
    assert_eq!((flags.host, flags.optimize), (vec!["-fPIC".into(), "-Wall".into(), "-mavx2".into()], Some("2".into())));
    assert_eq!(flags.link, ["-z", "now"].map(|word| LinkItem::Linker(word.into())));
}

#[test]
fn origin_survives_each_way_that_makefiles_protect_it() {
    for spelled in ["-rpath=$ORIGIN", "-rpath='$ORIGIN'", r"-rpath=\$ORIGIN", r"-rpath=\\\$ORIGIN"] {
        assert_eq!(read(&["-Xlinker", spelled]).link, [LinkItem::Linker("-rpath=$ORIGIN".into())], "{spelled}");
    }
}

#[test]
fn fast_math_is_for_the_device_and_yields_to_its_parts() {
    let flags = read(&["--ftz=false", "--use_fast_math"]);
    assert_eq!(flags.hip.first().unwrap(), "-fgpu-flush-denormals-to-zero");
    assert_eq!(flags.hip.last().unwrap(), "-fno-gpu-flush-denormals-to-zero");
    assert!(flags.host.is_empty() && !flags.hip.contains(&"-ffast-math".into()));
    assert_eq!(read(&["-Xcompiler", "-ffast-math"]).hip, ["-Xarch_host", "-ffast-math"]);
}

#[test]
fn cudas_libraries_and_macros_become_rocms() {
    let flags =
        read(&["-lcublas,cudadevrt", "-lcudart_static", "-lm", "/cuda/libcufft.so.11", "-U__CUDA_NO_HALF_OPERATORS__"]);
    assert_eq!(flags.link, ["hipblas", "amdhip64", "m", "hipfft"].map(|name| LinkItem::Library(name.into())));
    assert!(flags.undefines.contains(&"__HIP_NO_HALF_OPERATORS__".into()));
}

#[test]
fn an_unknown_option_is_an_error_unless_it_is_forwarded() {
    assert!(read_on(false, &["-ffoo"]).unwrap_err().help.contains("-Xhip -ffoo"));
    assert_eq!(read(&["-ffoo", "-forward-unknown-to-host-compiler"]).host, ["-ffoo"]);
    let flags =
        read(&["--forward-unknown-to-hip-compiler", "-Xarch_device", "-O1", "-Werror", "--offload-arch=gfx942"]);
    assert_eq!(flags.hip, ["-Xarch_device", "-O1", "-Werror"]);
    assert_eq!(flags.architectures, ["gfx942"]);
    assert_eq!(read_on(false, &["-rdc=yes"]).unwrap_err().help, "use one of: true, false");
    assert_eq!(read_on(false, &["-o"]).unwrap_err().message, "-o needs a value");
}

#[test]
fn msvcs_flags_become_clangs_in_cuda_files() {
    let flags =
        read_on(true, &["-Xcompiler", "/MT,/wd4819 -EHsc /O2 /DX=1 /std:c++20", "-Xlinker", "/DEBUG,cublas.lib"])
            .unwrap();
    assert_eq!(flags.hip, ["-fms-runtime-lib=static"]);
    assert_eq!(flags.host, ["/MT", "/wd4819", "-EHsc"]);
    assert_eq!(
        (flags.optimize.unwrap(), flags.standard.unwrap(), flags.defines),
        ("2".into(), "c++20".into(), vec!["X=1".into()])
    );
    assert_eq!(flags.link, [LinkItem::Linker("/DEBUG".into()), LinkItem::Library("hipblas".into())]);
}
