"""The map of the course."""

import streamlit as st

from pages.shared.course import CHAPTERS
from pages.shared.frame import chapter
from treeschool.data.problem import Problem


def show(_problem: Problem) -> None:
    for lesson in CHAPTERS[1:]:
        st.page_link(lesson.file, label=f"**{lesson.title}** · {lesson.question}")


chapter("", show, kernels=False)
