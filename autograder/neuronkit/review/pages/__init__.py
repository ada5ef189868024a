"""One module for each part of the site: its pages, and the forms on them."""

from neuronkit.review.pages import answers, attention, exports, groups, history, home, students

BLUEPRINTS = [module.pages for module in (home, attention, groups, answers, students, history, exports)]
