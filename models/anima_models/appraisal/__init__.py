"""Learned appraisal: a small encoder that judges a text. See docs/appraisal.md."""

from anima_models.appraisal.appraiser import LearnedAppraiser

__all__ = ["LearnedAppraiser"]
