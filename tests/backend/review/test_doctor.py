"""What `doctor` says of a review project."""

from dataclasses import replace

from glossator.doctor import _review_tasks


def test_doctor_tests_the_review_projects_events_and_names_each_fault(empty_desk):
    desk, studio = empty_desk, empty_desk.studio
    desk.connect()

    def finding():
        (found,) = _review_tasks(desk.service, studio, desk.project)
        return found.ok, found.message

    studio.update_project = lambda number: studio.reviews.send(studio.reviews.event("PROJECT_UPDATED"))
    assert finding() == (True, "Its review project, 2: A test event arrived.")
    desk.service.settings = replace(desk.service.settings, password="changed")
    assert "change of BASIC_AUTH_PASS, and are refused. Run `glossator connect --project 1`." in finding()[1]
    studio.hooks.clear()
    assert finding() == (False, "Its review project, 2: It has no webhook. Run `glossator connect --project 1`.")
    studio.delete_project(2)
    assert "no longer has it" in finding()[1]
