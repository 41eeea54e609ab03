"""Kernel canonical correlation analysis between the data and the network."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from netinfer.arrays import Floats
from netinfer.compute.linalg import matmul, unit_rows
from netinfer.compute.threads import checkpoint
from netinfer.methods.embedding.base import Embedding
from netinfer.params import Param
from netinfer.scoring import FactorModel, Model


@dataclass(frozen=True, kw_only=True)
class KernelCca(Embedding):
    """Maximises ``α' K D β`` with ``α' (K + λ)² α = β' (D + λ)² β = 1``, for the network's diffusion kernel D
    (Yamanishi, Vert and Kanehisa 2004). A pair's score is the cosine of its nodes' coordinates ``K α``.
    """

    key = "kernel-cca"
    title = "Kernel CCA"
    summary = "Finds the patterns in the data that agree with the network: good for placing new nodes near a pathway."

    penalty: Annotated[float, Param("Penalty", "Higher gives smoother coordinates.", 1e-6, 1e6)] = 0.1
    diffusion: Annotated[float, Param("Diffusion", "How far along the network nodes count as near.", 1e-3, 100)] = 0.2

    @property
    def stiffness(self) -> float:
        # The ratio of the slopes of the two shrinkages below, where both are near one.
        return (1 + self.penalty) / self.diffusion

    def directions(self, values: Floats, laplacian: Floats) -> Floats:
        rates, modes = np.linalg.eigh(laplacian)
        heat = np.exp(-self.diffusion * rates)
        shrunk = (values / (values + self.penalty))[:, None]
        coupling = shrunk * modes * (heat / (heat + self.penalty))
        products = matmul(coupling, coupling.T)
        checkpoint()
        best: Floats = shrunk * np.linalg.eigh(products)[1][:, ::-1]
        return best

    def model(self, places: Floats) -> Model:
        directions = unit_rows(places)
        return FactorModel(left=directions, right=directions)
