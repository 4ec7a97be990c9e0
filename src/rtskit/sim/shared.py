"""`share(state)`: pass a named tuple of arrays between kernels as one pointer.

Numba passes a tuple by value, about eight words an array. With some twenty arrays that makes every
call slow, and every function slow to compile. A shared tuple reads just like the tuple itself.
"""

from typing import TYPE_CHECKING, Any, TypeVar

from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_getattr_generic, models, register_model


class _SharedType(types.Type):
    def __init__(self, pointee: Any) -> None:
        self.pointee = pointee
        super().__init__(f"Shared{pointee.instance_class.__name__}")

    @property
    def key(self) -> Any:
        return self.pointee


register_model(_SharedType)(models.OpaqueModel)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _SharedType

    def generic_resolve(self, shared: _SharedType, field: str) -> Any:
        return shared.pointee[shared.pointee.fields.index(field)]


@lower_getattr_generic(_SharedType)
def _load_field(context: Any, builder: Any, shared: _SharedType, pointer: Any, field: str) -> Any:
    typed = builder.bitcast(pointer, context.get_value_type(shared.pointee).as_pointer())
    return builder.load(cgutils.gep_inbounds(builder, typed, 0, shared.pointee.fields.index(field)))


if TYPE_CHECKING:
    Fields = TypeVar("Fields")

    def share(fields: Fields) -> Fields: ...

else:

    @intrinsic
    def share(typing_context, fields):
        """The result points into the calling kernel's stack, so that kernel must not return it."""

        def point_to_copy(context, builder, signature, arguments):
            copy = cgutils.alloca_once_value(builder, arguments[0])
            return builder.bitcast(copy, cgutils.voidptr_t)

        return _SharedType(fields)(fields), point_to_copy
