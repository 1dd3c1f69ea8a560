//! The report for people.

use anstyle::{AnsiColor, Style};

use super::report::{Dependency, File, Kernel, Machine, Part, Problem, Report, Severity, Status};
use crate::runtime::loader::When;

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// With colours, for a stream that strips them where they do not belong.
pub fn text(report: &Report) -> String {
    let mut page = Page::default();
    report.machine.iter().for_each(|machine| page.machine(machine));
    report.files.iter().for_each(|file| page.file(file));
    let count = |severity, noun| match report.count(severity) {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    };
    page.line(&format!("{}, {}", count(Severity::Fault, "fault"), count(Severity::Warning, "warning")));
    page.0
}

#[derive(Default)]
struct Page(String);

impl Page {
    /// Names come out of files, and must not steer the terminal.
    fn put(&mut self, style: Style, text: &str) {
        let safe = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
        self.0 += &format!("{style}{}{style:#}", text.chars().map(safe).collect::<String>());
    }

    fn line(&mut self, text: &str) {
        self.put(Style::new(), text);
        self.0.push('\n');
    }

    fn machine(&mut self, machine: &Machine) {
        self.part("ROCm", &machine.rocm);
        self.part("compiler", &machine.compiler);
        self.put(BOLD, &format!("{:10}", "GPUs"));
        self.line(&if machine.gpus.is_empty() { "none".into() } else { machine.gpus.join(", ") });
        self.part("ninja", &machine.ninja);
        self.part("Python", &machine.python);
        self.part("torch", &machine.torch);
        self.problems(&machine.problems);
    }

    fn part(&mut self, title: &str, part: &Part) {
        self.put(BOLD, &format!("{title:10}"));
        let version = part.version.as_ref().map(|version| format!(" ({version})")).unwrap_or_default();
        self.line(&format!("{}{version}", part.path.as_deref().unwrap_or("not found")));
        part.tried.iter().for_each(|place| self.line(&format!("{:10}  tried {place}", "")));
    }

    fn file(&mut self, file: &File) {
        self.put(BOLD, &file.path);
        let code = if file.architectures.is_empty() { "no AMD GPU code".into() } else { file.architectures.join(", ") };
        self.line(&format!(" ({}; {code})", file.format));
        self.tree(&file.needs, 1);
        let kernels = file.kernels.as_deref().unwrap_or_default();
        kernels.chunk_by(|a, b| a.architecture == b.architecture).for_each(|of_gpu| self.kernels(of_gpu));
        self.problems(&file.problems);
    }

    fn kernels(&mut self, of_gpu: &[Kernel]) {
        const TITLES: [&str; 9] =
            ["vector", "accum", "scalar", "v-spills", "s-spills", "scratch", "shared", "threads", "occupancy"];
        self.line("");
        self.put(BOLD, &format!("  {}  kernel on {}", TITLES.join("  "), of_gpu[0].architecture));
        self.line("");
        for it in of_gpu {
            let registers = [it.vector_registers, it.accumulator_registers, it.scalar_registers];
            let others = [it.vector_spills, it.scalar_spills, it.scratch_bytes, it.shared_bytes, it.max_threads];
            let waves = it.occupancy.zip(it.max_occupancy).map_or("?".into(), |(own, most)| format!("{own}/{most}"));
            let cells = registers.iter().chain(&others).map(u32::to_string).chain([waves]);
            let row: String = cells.zip(TITLES).map(|(cell, title)| format!("  {cell:>0$}", title.len())).collect();
            self.line(&format!("{row}  {}", it.name));
        }
    }

    fn tree(&mut self, needs: &[Dependency], depth: usize) {
        for need in needs.iter().filter(|need| depth == 1 || matches!(need.status, Status::Found | Status::Missing)) {
            let when = match need.when {
                When::Linked => "",
                When::Delayed => " (delayed)",
                When::Preloaded => " (preloaded)",
                When::Plugin => " (plugin)",
            };
            self.put(Style::new(), &format!("{}{}{when} => ", "  ".repeat(depth), need.name));
            match (&need.path, need.via) {
                (Some(path), Some(via)) => self.put(Style::new(), &format!("{path} [{via}]")),
                (None, Some(provider)) => self.put(Style::new(), &format!("comes with {provider}")),
                _ => self.put(RED, "not found"),
            }
            self.line(&need.architectures.iter().map(|name| format!(" {name}")).collect::<String>());
            self.tree(&need.needs, depth + 1);
        }
    }

    fn problems(&mut self, problems: &[Problem]) {
        for problem in problems {
            self.line("");
            let (style, label) = if problem.severity == Severity::Fault { (RED, "fault") } else { (YELLOW, "warning") };
            self.put(style, &format!("{label}[{}]", problem.code));
            self.line(&format!(": {}", problem.message));
            problem.tried.iter().for_each(|place| self.line(&format!("  tried {place}")));
            self.line(&format!("  fix: {}", problem.fix));
        }
        self.line("");
    }
}
