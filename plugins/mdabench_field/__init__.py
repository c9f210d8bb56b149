"""Published methods to compare with, and the SKF similarity."""

from mdabench import hookimpl
from mdabench_field.blharmda import Blharmda
from mdabench_field.egbmmda import Egbmmda
from mdabench_field.grnmf import Grnmf
from mdabench_field.hdmp import Hdmp
from mdabench_field.hgimda import Hgimda
from mdabench_field.imcmda import Imcmda
from mdabench_field.lrsslmda import Lrsslmda
from mdabench_field.mda_skf import MdaSkf
from mdabench_field.mdhgi import Mdhgi
from mdabench_field.ncpmda import Ncpmda
from mdabench_field.nrlmf import Nrlmf
from mdabench_field.pbmda import Pbmda
from mdabench_field.rwrmda import Rwrmda
from mdabench_field.skf import Skf
from mdabench_field.wbsmda import Wbsmda


@hookimpl
def mdabench_predictors() -> list[type]:
    return [
        Hdmp,
        Wbsmda,
        Egbmmda,
        Lrsslmda,
        MdaSkf,
        Ncpmda,
        Pbmda,
        Imcmda,
        Grnmf,
        Mdhgi,
        Blharmda,
        Hgimda,
        Rwrmda,
        Nrlmf,
    ]


@hookimpl
def mdabench_similarities() -> list[type]:
    return [Skf]
