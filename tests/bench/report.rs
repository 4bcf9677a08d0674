//! The results as a Markdown table and an SVG chart.

/// A time in milliseconds, or why there is none.
pub type Time = Result<f64, &'static str>;

pub struct Row {
    pub scene: &'static str,
    pub work: &'static str,
    /// One for each driver.
    pub times: Vec<Time>,
}

impl Row {
    /// How many times as fast as the fastest other driver the first one is.
    fn speed(&self) -> Option<f64> {
        let best_other = self.times[1..].iter().flatten().copied().reduce(f64::min)?;
        Some(best_other / self.times[0].ok()?)
    }
}

pub struct Report {
    /// The first is the one that the others are held against.
    pub drivers: Vec<String>,
    pub rows: Vec<Row>,
    pub machine: String,
}

const COLOURS: [&str; 5] = ["#e4572e", "#5b7fa6", "#a3aab3", "#6aa889", "#b38fbf"];
const CHART_WIDTH: usize = 760;
const BARS_START: usize = 130;
const LONGEST_BAR: f64 = 470.0;
const BAR_PITCH: usize = 13;

impl Report {
    /// The geometric mean of the speeds, unless a scene has none.
    fn mean_speed(&self) -> Option<f64> {
        let logarithms: Option<f64> = self.rows.iter().map(|row| row.speed().map(f64::ln)).sum();
        Some((logarithms? / self.rows.len() as f64).exp())
    }

    pub fn table(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let labels = self.drivers.iter().map(|label| label.replace('|', "\\|"));
        let mut table =
            line(["Scene".into(), "Work".into()].into_iter().chain(labels).chain(["Speed".into()]).collect());
        table += &format!("| --- | --- |{}\n", " ---: |".repeat(self.drivers.len() + 1));
        for row in &self.rows {
            let times = row.times.iter().map(|time| time.map_or_else(String::from, three_figures));
            let names = [format!("`{}`", row.scene), row.work.into()];
            table += &line(names.into_iter().chain(times).chain([factor(row.speed())]).collect());
        }
        let blanks = " |".repeat(self.drivers.len() + 1);
        table += &format!("| Geometric mean |{blanks} {} |\n", factor(self.mean_speed()));
        format!(
            "{table}\nMilliseconds on {}. Speed is the best time of the other drivers over that of {}.\n",
            self.machine, self.drivers[0]
        )
    }

    /// A bar for each driver in each scene, as long as its time beside the slowest one's.
    pub fn chart(&self) -> String {
        let mut shapes =
            text(16, 26, "font-weight='bold'", &format!("Time on {}; shorter is faster", self.machine));
        let mut x = 16;
        for (label, colour) in self.drivers.iter().zip(COLOURS.iter().cycle()) {
            shapes += &(bar(x, 39, 11.0, colour) + &text(x + 16, 49, "", label));
            x += 36 + 7 * label.chars().count();
        }
        let mut y = 68;
        for row in &self.rows {
            let middle = y + self.drivers.len() * BAR_PITCH / 2 + 3;
            shapes += &text(BARS_START - 10, middle, "text-anchor='end'", row.scene);
            shapes +=
                &text(CHART_WIDTH - 16, middle, "text-anchor='end' font-weight='bold'", &factor(row.speed()));
            let slowest = row.times.iter().flatten().copied().fold(0.0, f64::max);
            for (time, colour) in row.times.iter().zip(COLOURS.iter().cycle()) {
                let length = time.map_or(0.0, |time| LONGEST_BAR * time / slowest);
                let label = time.map_or_else(String::from, |time| format!("{} ms", three_figures(time)));
                shapes += &bar(BARS_START, y, length, colour);
                shapes += &text(BARS_START + length as usize + 6, y + 9, "font-size='11'", &label);
                y += BAR_PITCH;
            }
            y += 10;
        }
        let size = format!("width='{CHART_WIDTH}' height='{}'", y + 6);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' {size} font-family='sans-serif' font-size='13' fill='#1f2328'>\n\
             <rect {size} rx='6' fill='#fff'/>\n{shapes}</svg>\n"
        )
    }
}

fn three_figures(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

fn factor(speed: Option<f64>) -> String {
    speed.map_or("–".into(), |speed| format!("{speed:.*}×", if speed < 2.0 { 2 } else { 1 }))
}

fn bar(x: usize, y: usize, length: f64, colour: &str) -> String {
    format!("<rect x='{x}' y='{y}' width='{length:.1}' height='{}' fill='{colour}'/>\n", BAR_PITCH - 2)
}

fn text(x: usize, y: usize, style: &str, words: &str) -> String {
    format!("<text x='{x}' y='{y}' {style}>{}</text>\n", words.replace('&', "&amp;").replace('<', "&lt;"))
}
