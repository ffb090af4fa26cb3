"""A .wasm file comes from the browser's cache for as long as the site has the same one."""

import os
import shutil

import pytest

from course_tools.site.live.jupyterlite import EXTENSION
from harness.serving import served

pytestmark = pytest.mark.browser

READ = """async () => {
    const { fetchCurrent } = await import("/fetch-current.js");
    return (await fetchCurrent(new URL("python.wasm", location))).text();
}"""


def test_it_is_fetched_once_and_again_after_a_new_release(tmp_path, browser):
    shutil.copy(EXTENSION / "fetch-current.js", tmp_path)
    wasm, asked = tmp_path / "python.wasm", []
    wasm.write_text("old")
    os.utime(wasm, (1e9, 1e9))
    with served(tmp_path, lambda r: asked.append(r.path)) as site, browser.new_page() as page:
        page.goto(site)
        assert [page.evaluate(READ), page.evaluate(READ)] == ["old", "old"]
        assert asked.count("/python.wasm") == 1
        wasm.write_text("new")
        assert [page.evaluate(READ), page.evaluate(READ)] == ["new", "new"]
        assert asked.count("/python.wasm") == 2
