! Optional arguments, internal procedures, procedure pointers and C interoperation.
module procedures
  use iso_c_binding
  abstract interface
    real function unary(x)
      real, intent(in) :: x
    end function
  end interface
contains
  elemental real function halved(x)
    !$acc routine seq
    real, intent(in) :: x
    halved = x / 2
  end function

  real function negated(x)
    real, intent(in) :: x
    negated = -x
  end function

  subroutine scaled(a, shift, mask)
    real, contiguous :: a(:)
    real, optional :: shift, mask(:)
    procedure(unary), pointer :: chosen
    integer :: i
    !$acc parallel loop copy(a) copyin(shift, mask)
    do i = 1, size(a)
      if (present(shift)) a(i) = a(i) + shift
      if (present(mask)) a(i) = a(i) * mask(i)
      a(i) = clamped(halved(a(i)))
    end do
    chosen => negated
    if (associated(chosen)) a(1) = chosen(a(1))
    call reset()
  contains
    real function clamped(x)
      !$acc routine seq
      real, intent(in) :: x
      clamped = min(1.0, max(0.0, x))
    end function

    subroutine reset()
      !$acc kernels present(a)
      a = halved(a)
      !$acc end kernels
    end subroutine
  end subroutine

  subroutine from_c(address, n) bind(c, name='from_c')
    type(c_ptr), value :: address
    integer(c_int), value :: n
    real(c_float), pointer :: values(:)
    call c_f_pointer(address, values, [n])
    block
      real :: copy(n)
      copy = values
      call scaled(copy, shift=1.0)
    end block
  end subroutine
end module
