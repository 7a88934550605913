"""Classical supervised learning, written from scratch in readable NumPy.

Figures are in `classics.plots`, which loads matplotlib when it is first used.
"""

from classics.assessment.comparison import compare
from classics.assessment.curves import auc, precision_recall_curve, roc_curve
from classics.assessment.estimates import cross_validate, holdout_error, resubstitution_error
from classics.assessment.measures import (
    jaccard,
    kappa,
    log_loss,
    predictive_values,
    risk,
    sensitivity,
    specificity,
)
from classics.assessment.nesting import nested_choice, permutation_test
from classics.assessment.replicates import with_duplicates
from classics.assessment.tuning import Tuned
from classics.core.checks import FitWarning
from classics.core.decision import bayes_decision, bayes_risk, expected_loss
from classics.core.estimator import clone
from classics.core.metrics import (
    accuracy,
    balanced_error,
    confusion_table,
    error_rate,
    mean_squared_error,
    r_squared,
)
from classics.core.models import Majority
from classics.core.parallel import process_pool
from classics.core.table import Table
from classics.data.dataset import Dataset
from classics.data.downloads import fetch_embryo, fetch_lymphoma, fetch_microbiome
from classics.data.loaders import (
    load_diabetes,
    load_heart,
    load_leukemia,
    load_nci60,
    load_prostate,
)
from classics.data.reader import read_table
from classics.discriminant.batch import lda_errors
from classics.discriminant.diagonal import DLDA, DQDA
from classics.discriminant.fisher import FisherLDA
from classics.discriminant.known import GaussianRule
from classics.discriminant.lda import LDA
from classics.discriminant.penalized import PenalizedLDA
from classics.discriminant.qda import QDA
from classics.ensembles.adaboost import AdaBoost
from classics.ensembles.bagging import Bagging
from classics.ensembles.componentwise import ComponentwiseBoosting, ComponentwiseRegression
from classics.ensembles.forest import RandomForest
from classics.linear.least_squares import LinearRegression
from classics.linear.logistic import LogisticRegression
from classics.linear.path import linear_path, logistic_path
from classics.linear.validated import LinearRegressionCV, LogisticRegressionCV
from classics.neighbors.distances import pairwise_distances
from classics.neighbors.knn import KNN
from classics.nonlinear.local import LocalRegression
from classics.nonlinear.network import NeuralNetwork
from classics.nonlinear.spline import SmoothingSpline
from classics.nonlinear.svm import SVM
from classics.numerics.distributions import normal_cdf
from classics.preprocessing.imputation import Impute, KNNImpute
from classics.preprocessing.indicators import Indicators
from classics.preprocessing.pipeline import Pipeline
from classics.preprocessing.scaling import ApplyFunction, Standardize
from classics.preprocessing.selection import SelectFeatures
from classics.preprocessing.t_tests import t_tests
from classics.trees.classifier import ClassificationTree
lazy import classics.plots as plots

__version__ = "0.2.0"

__all__ = [
    "DLDA",
    "DQDA",
    "KNN",
    "LDA",
    "QDA",
    "SVM",
    "AdaBoost",
    "ApplyFunction",
    "Bagging",
    "ClassificationTree",
    "ComponentwiseBoosting",
    "ComponentwiseRegression",
    "Dataset",
    "FisherLDA",
    "FitWarning",
    "GaussianRule",
    "Impute",
    "Indicators",
    "KNNImpute",
    "LinearRegression",
    "LinearRegressionCV",
    "LocalRegression",
    "LogisticRegression",
    "LogisticRegressionCV",
    "Majority",
    "NeuralNetwork",
    "PenalizedLDA",
    "Pipeline",
    "RandomForest",
    "SelectFeatures",
    "SmoothingSpline",
    "Standardize",
    "Table",
    "Tuned",
    "accuracy",
    "auc",
    "balanced_error",
    "bayes_decision",
    "bayes_risk",
    "clone",
    "compare",
    "confusion_table",
    "cross_validate",
    "error_rate",
    "expected_loss",
    "fetch_embryo",
    "fetch_lymphoma",
    "fetch_microbiome",
    "holdout_error",
    "jaccard",
    "kappa",
    "lda_errors",
    "linear_path",
    "load_diabetes",
    "load_heart",
    "load_leukemia",
    "load_nci60",
    "load_prostate",
    "log_loss",
    "logistic_path",
    "mean_squared_error",
    "nested_choice",
    "normal_cdf",
    "pairwise_distances",
    "permutation_test",
    "plots",
    "precision_recall_curve",
    "predictive_values",
    "process_pool",
    "r_squared",
    "read_table",
    "resubstitution_error",
    "risk",
    "roc_curve",
    "sensitivity",
    "specificity",
    "t_tests",
    "with_duplicates",
]
