"""A second device that computes on the processor, and is as strict as a GPU about placement.

PyTorch cannot unregister a device, so `install` belongs in a process of its own.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

NAME = "simulated"
aten = torch.ops.aten
_MOVING = {aten._to_copy, aten.copy_}
_INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}


class Placed(torch.Tensor):
    """A tensor on the simulated device."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, values):
        with torch.inference_mode(False):
            placed = cls._make_wrapper_subclass(
                cls,
                values.shape,
                values.stride(),
                values.storage_offset(),
                dtype=values.dtype,
                device=f"{NAME}:0",
            )
        placed.held = values
        return placed

    def tolist(self):
        return self.cpu().tolist()

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return _run(operation, args, kwargs or {})


class _Factories(TorchDispatchMode):
    """Catches the operations that make a tensor on the device from none."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if _is_simulated(kwargs.get("device")) or Placed in types:
            return _run(operation, args, kwargs)
        return operation(*args, **kwargs)


def _is_simulated(device):
    return device is not None and torch.device(device).type == NAME


def _check_placement(operation, args, kwargs):
    """A GPU takes a lone number from the processor, and the indices into one of its tensors."""
    if operation.overloadpacket in _MOVING:
        return
    if operation.overloadpacket in _INDEXING and isinstance(args[0], Placed):
        args = args[0], *args[2:]
    tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
    left = [x for x in tensors if not isinstance(x, Placed) and x.dim()]
    if left and any(isinstance(x, Placed) for x in tensors):
        raise RuntimeError(f"{operation} got a tensor {tuple(left[0].shape)} on the wrong device")


def _run(operation, args, kwargs):
    _check_placement(operation, args, kwargs)
    plain_args, plain_kwargs = tree_map_only(Placed, lambda x: x.held, (args, kwargs))
    if asked := kwargs.get("device"):
        plain_kwargs["device"] = torch.device("cpu")
    found = operation(*plain_args, **plain_kwargs)
    if asked and not _is_simulated(asked):
        return found
    if operation._schema.is_mutable and torch.Tag.inplace_view not in operation.tags:
        given = {id(getattr(x, "held", x)): x for x in tree_leaves((args, kwargs))}
        return tree_map_only(
            torch.Tensor, lambda x: given[id(x)] if id(x) in given else Placed(x), found
        )
    placed = tree_map_only(torch.Tensor, Placed, found)
    if operation._schema.is_mutable:
        return return_and_correct_aliasing(operation, args, kwargs, placed)
    return placed


def _lstm_cell(from_input, from_state, cell, input_bias, state_bias):
    """Off the processor, PyTorch's LSTM calls a fused step that each device must supply."""
    into, forget, new, out = (from_input + from_state + input_bias + state_bias).chunk(4, 1)
    cell = forget.sigmoid() * cell + into.sigmoid() * new.tanh()
    return out.sigmoid() * cell.tanh(), cell, cell


def install():
    """Return the device. It works until the process ends."""
    _setup_privateuseone_for_python_backend(NAME)
    getattr(torch, NAME).get_amp_supported_dtype = lambda: [torch.float16]
    torch.autograd.set_multithreading_enabled(False)
    # `torch.tensor` hides its two steps from Python's dispatch.
    torch.library.impl(
        "aten::empty_strided",
        "privateuseone",
        lambda size, stride, dtype=None, **_: Placed(
            torch.empty_strided(size, stride, dtype=dtype)
        ),
    )
    torch.library.impl("aten::_copy_from", "privateuseone", _copy)
    torch.library.impl("aten::_thnn_fused_lstm_cell", "AutogradPrivateUse1", _lstm_cell)
    _Factories().__enter__()
    return torch.device(NAME)


def _copy(source, into, non_blocking=False):
    getattr(into, "held", into).copy_(getattr(source, "held", source))
    return into
