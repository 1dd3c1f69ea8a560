import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

MISSING = "CUctx_flags map;\n"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1200,900"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path):
        self.driver.get(path.as_uri())
        self.wait("#files, #clean")

    def wait(self, selector):
        return WebDriverWait(self.driver, 60, 0.05).until(lambda driver: driver.find_element("css selector", selector))

    def click(self, selector, text):
        script = "return [...document.querySelectorAll(arguments[0])].find(e => e.textContent.includes(arguments[1]))"
        element = self.driver.execute_script(script, selector, text)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def show(self, path):
        self.click("#files a, #clean a", path)
        self.wait("#source h1")

    def lines(self):
        return list(zip(*(self.texts(f"#source > div .row > :nth-child({n})") for n in (1, 2, 3)), strict=True))

    def size(self):
        return self.driver.execute_script("return document.querySelectorAll('*').length")


@pytest.fixture(scope="module")
def driver():
    browser, service = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser and service, "install chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(service)) as driver:
        yield driver


@pytest.fixture
def page(driver):
    yield Page(driver)
    # A request to anywhere would break the page's policy, and so be logged.
    assert driver.get_log("browser") == []


def test_the_overview_ranks_and_filters(check, page):
    slow = "void copy() { cuda::memcpy_async(to, from, 4, barrier); }\n"
    files = {"a/clean.cu": "int x;\n", "a/slow.cu": slow, "b/one.cu": "#include <optix.h>\n"}
    page.open(check(files | {"c/two.cu": MISSING * 2}, "report.html"))
    assert page.texts("#overview h1") == ["2 of 4 units have errors for ROCm 7.2."]
    assert page.texts("#library .bar") == ["CUDA driver2", "OptiX1", "libcu++1"]
    assert page.texts("#folder .bar") == ["c2", "b1", "a1"]
    wide, narrow = (page.wait(f"#folder .bar:nth-child({n}) .error").size["width"] for n in (1, 2))
    assert wide == pytest.approx(2 * narrow, abs=2)
    assert page.texts("#files a") == ["c/two.cu", "b/one.cu", "a/slow.cu"]
    assert page.texts("#clean:not([open]) a") == ["a/clean.cu"]
    assert not page.wait("#clean a").is_displayed()
    assert "HIP RT" in page.texts("#kinds .help")[1]
    page.click("#library .bar", "OptiX")
    assert page.texts("#files a") == ["b/one.cu"]
    page.click(".tools button", "OptiX")
    page.click("#kinds button", "memcpy_async")
    assert page.texts("#files a") == ["a/slow.cu"]


def test_a_clean_project_says_so(check, page):
    page.open(check({"k.cu": "cudaStream_t s;\n"}, "report.html"))
    assert page.texts("#overview h1") == ["Found no errors for ROCm 7.2."]
    assert page.wait("#clean a").is_displayed()
    assert "Nothing was compiled" in page.wait("#basis").text


def test_failing_units_are_named_with_the_header_that_fails_them(check, page):
    header = "#ifndef PLAIN\n" + MISSING + "#endif\n"
    units = {f"u{n}.cu": '#include "bad.h"\n' for n in range(5)} | {"own.cu": "\n" + MISSING}
    page.open(check(units | {"bad.h": header, "fine.cu": '#define PLAIN\n#include "bad.h"\n'}, "report.html"))
    assert page.texts("#units td:nth-child(2) .list") == ["bad.h", "the unit itself"]
    assert page.texts("#units td:nth-child(3)") == ["line 2: HIP has no CUctx_flags"] * 2
    page.click("#units .more", "2 more units")
    assert page.texts("#units td:first-child a") == [*(f"u{n}.cu" for n in range(5)), "own.cu"]
    page.click("#units a", "bad.h")
    assert page.wait("#source h1").text == "bad.h"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_cuda_stands_beside_its_hip_with_findings_in_place(check, page, encoding):
    text = "#define NDEBUG\r\ncudaStream_t s;\r\n\t/* é😀 */ CUctx_flags map;\r\nint same;"
    page.open(check({"k.cu": text.encode(encoding)}, "report.html"))
    page.show("k.cu")
    assert page.lines() == [
        ("1", "#define NDEBUG", "#define NDEBUG"),
        ("", "", "#include <hip/hip_runtime.h>"),
        ("2", "cudaStream_t s;", "hipStream_t s;"),
        ("3", "\t/* é😀 */ CUctx_flags map;", "\t/* é😀 */ CUctx_flags map;"),
        ("4", "int same;", "int same;"),
    ]
    assert page.texts("mark") == ["CUctx_flags"]
    assert page.texts(".row:has(+ .finding) > :first-child") == ["3"]
    page.driver.back()
    page.wait("#overview:not([hidden])")


def test_source_text_and_names_stay_text(check, page):
    markup = "</script><script>document.title='run'</script><img src=x onerror=document.title=1><!--{data}&lt;\u2028"
    name = "__proto__/<b>'a' & \"b\" #%41 {data}.cu"
    lines = [f'#include "{markup}"', f"CUctx_flags a; // {markup}"]
    page.open(check({name: "\n".join(lines).encode() + b"\n// \xff\0\n"}, "report.html"))
    assert any(markup in text for text in page.texts("#kinds button"))
    page.show(name)
    assert [cuda for number, cuda, _ in page.lines() if number] == [*lines, "// \ufffd\0"]
    assert page.driver.title == f"{name} · hipify-rs check"
    assert page.texts("img, b") == []
    assert len(page.texts("script")) == 2


def test_five_thousand_files_draw_no_more_than_fifty(check, page):
    files = {f"d{n % 70}/k{n}.cu": f'#include "gone{n}.h"\n' + MISSING * (n % 7) + "int x;\n" * 30 for n in range(5000)}
    page.open(check(files | {"long.cu": (MISSING + "int x;\n" * 19) * 1000}, "report.html"))
    assert page.texts("#files a")[0] == "long.cu"
    assert page.size() < 1700
    page.click("#files .more", "4,951 more files")
    assert len(page.texts("#files a")) == 250
    page.wait("input").send_keys("K4999")
    assert page.texts("#files a") == ["d29/k4999.cu"]
    page.show("k4999")
    assert page.texts("mark") == ["gone4999.h", "CUctx_flags"]

    page.driver.execute_script("location.hash = 'long.cu'")
    page.wait(".rest")
    assert page.size() < 15000
    drawn = len(page.texts(".finding"))
    page.click("#source button", "Previous")
    page.click("#source button", "Next")
    assert len(page.texts(".finding")) > drawn
    assert page.driver.switch_to.active_element == page.driver.find_elements("css selector", ".finding")[drawn]
