"""Not offered. The module exists so that importing it says so."""

from crfseg.jieba.refusals import MissingModuleError, explanation

raise MissingModuleError(explanation("analyse"))
