"""The page's main path in Firefox. Playwright drives only its own build, so this uses Selenium."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox():
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (binary and (driver := shutil.which("geckodriver"))):
        pytest.skip("needs firefox and geckodriver on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        yield firefox


def test_a_program_is_typed_checked_played_and_got_back(firefox, twice_page):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def wait_for(selector, text=""):
        WebDriverWait(firefox, 600).until(lambda _: text in find(selector).text)

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    program = 'print("Twice that is", 2 * int(input("Number: ")))'
    firefox.get(twice_page.as_uri())
    find("#editor").click()
    press(program)
    find("#check").click()
    wait_for("#score", "/")
    assert find("#score").text == "3/3"

    find("#play").click()
    wait_for("#reply:focus")
    press("21", Keys.ENTER)
    wait_for("#screen", "Twice that is 42")

    ActionChains(firefox).double_click(find("#reset")).perform()
    firefox.refresh()
    for selector in "#earlier", "#version-list summary", "#version-list button":
        find(selector).click()
    wait_for("#editor", program)
