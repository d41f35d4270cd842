"""The desk as a reviewer uses it."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rumorwatch.demo.show import EVENT
from rumorwatch.desk.access import Access, Tokens
from streams.replay import Recording
from tests.fiction import deletion, post, reply

DAM = "Reports that the Varrow dam has cracked and the valley is being evacuated"
POSTS = [
    post("dam-1", DAM),
    post("dam-2", f"BREAKING: {DAM} tonight"),
    post("tea", "Lovely morning for tea in the garden"),
]
TOKENS = {"a" * 20: "reviewer-1", "b" * 20: "reviewer-2"}
SIZES = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 844}}
AWKWARD = {
    "html": "<b id=planted>bold</b> </a></div><h1>",
    "script": "<script>window.planted = 1</script><img src=x onerror='window.planted = 1'>",
    "link": "javascript:window.planted=1",
    "formula": "=SUM(A1:A9)",
    "rtl": "\u202eانهار السد في الوادي هذا الصباح",
    "long": "w" * 10_000,
}


def row(page, id_):
    return page.locator(f'.row[data-id="{id_}"]')


def order(page):
    return page.locator(".row").evaluate_all(
        "rows => rows.map(it => [it.dataset.id, it.offsetTop])"
    )


def rulings(site):
    return dict(site.sql("SELECT conversation_id, label FROM rulings WHERE label IS NOT NULL"))


def overflows(page):
    return page.locator("html, main, #queue, .pane").evaluate_all(
        "parts => parts.some(it => it.scrollWidth > it.clientWidth)"
    )


def test_a_label_given_by_keyboard_moves_a_related_verdict_and_can_be_undone(site, serve, visit):
    site.send(*POSTS)
    before = site.rows()
    page = visit(serve())
    layout = order(page)
    (first, _), (second, _), _ = layout
    expect(page.locator(".post")).to_contain_text(DAM)

    for key in "jkm":
        page.keyboard.press(key)
    page.keyboard.type("Council denies it\n")
    page.keyboard.press("n")
    expect(page.locator(".moves li")).to_have_attribute("data-about", second)
    moved = site.rows()[second].probability
    assert moved < before[second].probability - 0.1
    expect(row(page, second).locator(".score b")).to_have_text(f"{moved:.0%}")
    expect(row(page, second)).to_have_attribute("aria-current", "true")
    expect(page.locator("#precedents")).to_contain_text("Labelled non-rumor")
    assert order(page) == layout
    assert site.sql("SELECT conversation_id, label, labeler, note FROM labels") == [
        (first, "non-rumor", "reviewer-1", "Council denies it")
    ]

    page.keyboard.press("u")
    expect(page.locator("#said")).to_contain_text("You undid")
    expect(row(page, first)).to_have_attribute("aria-current", "true")
    assert rulings(site) == {}
    assert site.rows()[second].probability == pytest.approx(before[second].probability, abs=0.001)

    page.keyboard.press("Shift+D")
    expect(page.locator("#said")).to_have_text("You labelled 2 posts rumor, debunked.")
    assert rulings(site) == {"dam-1": "rumor", "dam-2": "rumor"}
    page.keyboard.press("s")
    expect(page.locator(".skipped")).to_have_attribute("data-id", "tea")
    page.keyboard.press("/")
    page.keyboard.type("garden\n")
    page.wait_for_url("**/?q=garden*")
    expect(page.locator(".row")).to_have_count(1)


def test_two_reviewers_see_each_other_and_undo_only_their_own_labels(site, serve, visit):
    site.send(POSTS[0])
    address = serve(Access(Tokens(TOKENS)))
    one, two = pages = [visit(address) for _ in TOKENS]
    for page, token in zip(pages, TOKENS, strict=True):
        page.get_by_label("Your token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(".post")).to_have_text(DAM)
    one.keyboard.press("r")
    expect(row(two, "dam-1")).to_contain_text("Labelled rumor")
    two.keyboard.press("n")
    expect(one.locator("#thread")).to_contain_text("Reviewers disagree")
    one.keyboard.press("u")
    expect(row(two, "dam-1")).to_contain_text("Labelled non-rumor")
    expect(two.locator("#labels bdi")).to_have_text(["reviewer-2"])


def test_a_deleted_post_vanishes_and_a_new_one_waits_its_turn(site, serve, visit):
    site.send(POSTS[0], POSTS[2])
    page = visit(serve())
    expect(page.locator(".post")).to_have_text(DAM)
    layout = order(page)
    site.send(deletion("dam-1"), post("ferry", "BREAKING: a ferry at Quillport is on fire"))
    expect(page.locator("body")).not_to_contain_text("Varrow")
    expect(page.locator("#refresh")).to_contain_text("Show 1 new")
    assert order(page) == layout
    page.keyboard.press(".")
    expect(row(page, "ferry")).to_be_visible()
    expect(row(page, "dam-1")).to_have_count(0)


def test_the_desk_outlasts_postgres_going_away(site, serve, visit):
    site.send(POSTS[0])
    address = serve()
    page = visit(address)
    site.postgres.stop()
    expect(page.locator("#trouble")).to_contain_text("Cannot use Postgres")
    page.keyboard.press("r")
    expect(page.locator("#said")).to_contain_text("Not saved")
    latecomer = visit(address)
    expect(latecomer.locator("h1")).to_have_text("Waiting for a service")
    site.postgres.start()
    expect(page.locator("#trouble")).to_be_empty()
    expect(row(latecomer, "dam-1")).to_be_visible()
    assert rulings(site) == {}
    page.keyboard.press("r")
    expect(row(page, "dam-1")).to_contain_text("Labelled rumor")


def test_awkward_posts_stay_text_and_break_no_layout(site, serve, visit):
    for id_, text in AWKWARD.items():
        author = {"author_handle": text[:200], "author_description": text}
        site.send(post(id_, text, url=AWKWARD["link"], **author), reply(f"{id_}-1", id_, text))
    address = serve()
    page = visit(address)
    for path, text in {"": "", **{f"conversation?id={k}": v for k, v in AWKWARD.items()}}.items():
        page.set_viewport_size(SIZES["laptop"])
        page.goto(f"{address}/{path}")
        assert text in page.locator(".post").text_content()
        assert page.evaluate("window.planted") is None
        assert page.locator("main img, main script, [href^=javascript]").count() == 0
        for size in SIZES.values():
            page.set_viewport_size(size)
            assert not overflows(page), path


def test_every_page_is_accessible_and_fits(site, serve, visit):
    """Set RUMORWATCH_TEST_SCREENSHOTS to a folder to see them."""
    address, locked = serve(), serve(Access(Tokens(TOKENS)))
    page = visit(address)

    def check(name):
        for size, scheme in [("phone", "dark"), ("laptop", "light")]:
            page.set_viewport_size(SIZES[size])
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page).response["violations"]
            assert [(it["id"], it["nodes"][0]["html"]) for it in found] == [], name
            assert not overflows(page), name
        if folder := os.environ.get("RUMORWATCH_TEST_SCREENSHOTS"):
            for size in reversed(SIZES):
                for scheme in ("dark", "light"):
                    page.set_viewport_size(SIZES[size])
                    page.emulate_media(color_scheme=scheme)
                    page.screenshot(path=Path(folder) / f"{name}-{size}-{scheme}.png")

    check("queue-empty")
    for name, url in {"models-empty": f"{address}/models", "sign-in": locked}.items():
        page.goto(url)
        check(name)
    with Recording(EVENT) as recording:
        list(recording.play(site.inlet))
    page.goto(address)
    page.keyboard.press("r")
    expect(page.locator(".moves")).to_be_visible()
    expect(page.locator(".reasons")).to_be_visible()
    check("queue")
    with Recording(EVENT, label_share=1) as recording:
        list(recording.play(site.inlet))
    site.sql(
        "UPDATE rulings SET labelled_at = now() - hashtext(conversation_id) % 3 * '1h'::interval"
    )
    site.run("retrain")
    site.run("models", "weights", "text=0.5")
    for name, path in {"conversation": "conversation?id=quay-02", "models": "models"}.items():
        page.goto(f"{address}/{path}")
        check(name)


def test_going_on_after_labelling_passes_over_no_post(site, serve, visit, monkeypatch):
    monkeypatch.setattr("store.queue.PAGE", 2)
    monkeypatch.setattr("store.spot_checks.waiting", lambda connection: [])
    site.send(*POSTS)
    page = visit(serve() + "?sort=time")
    [unseen] = {it["id"] for it in POSTS} - {id_ for id_, _ in order(page)}
    page.keyboard.press("n")
    expect(page.locator(".row .tag.non-rumor")).to_have_count(1)
    page.get_by_text("Next page").click()
    expect(row(page, unseen)).to_be_visible()
