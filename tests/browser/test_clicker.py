def test_a_clicker_scrolls_a_page_without_steps_and_steps_a_page_with_them(visit):
    def scrolled(tab):
        return tab.press("PageDown").page.get_by_test_id("stMain").evaluate("main => main.scrollTop")

    tab = visit("entropy?present=1")
    assert scrolled(tab) > 0
    assert scrolled(tab.open("id3?present=1")) == 0
    assert "step=2" in tab.page.url
