module state
  use iso_c_binding, only: c_ptr, c_loc, c_f_pointer
  integer :: table(4) = [1, 2, 3, 4]
  real, volatile :: flag
  complex :: origin = (1, 2)
  character(kind=4, len=2) :: wide = 4_"ab"
  character(3) :: names(4) = "abc"
  logical :: ready = .true.
end module

subroutine text(s, t, list, n)
  use state, only: wide, numbers => table
  character(*) :: s, list(:)
  character(:), allocatable :: t
  character(8), external :: label
  t = trim(s(2:n)) // "a""b" // label(n)
  s = max(t, list(1))
  list(:)(1:2) = wide
  n = index(s, t, back=.true.) + len_trim(s) + numbers(2)
  if (s < t) list = adjustl(list)
  select case (s)
  case ("a":"c", "x")
    n = 1
  end select
  write (*, '(a, i3)', iostat=n) s, (i, i = 1, n)
  read (*, *, end=10) n
10 call apply(label, inner)
contains
  subroutine inner()
    n = len(s)
  end subroutine
end subroutine

subroutine jumps(n, p, a, *)
  use state
  real, pointer :: p(:)
  real, target :: a(2:*)
  real :: x, y(2)
  type(c_ptr) :: address
  common /block/ x, i
  equivalence (y(2), j)
  select case (n)
  case (:0)
    return 1
  case (1, 3:5)
    stop 2
  case (9:)
    flag = x
  case default
    goto (10, 20), n
  end select
10 p(0:) => a(2:n)
  address = c_loc(a)
  call c_f_pointer(address, p, [n])
20 do while (associated(p))
    nullify(p)
  end do
  block
    real :: automatic(n)
    automatic = y(1)
  end block
end subroutine
