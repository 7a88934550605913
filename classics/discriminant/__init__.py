"""Discriminant analysis. If class k has the prior π_k and the density N(μ_k, Σ_k), then

    log P(k | x) = log π_k − (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) / 2 − log det Σ_k / 2 + constant.

The rules differ in how they estimate Σ_k:

                    full             diagonal
    one for all     LDA (lda.py)     DLDA (diagonal.py)
    one a class     QDA (qda.py)     DQDA (diagonal.py)
"""
