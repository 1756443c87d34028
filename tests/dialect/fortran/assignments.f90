module assignments
  type cell
    real :: x
    integer :: k(3)
  end type
  interface assignment(=)
    elemental subroutine set(c, x)
      import
      type(cell), intent(out) :: c
      real, intent(in) :: x
    end subroutine
  end interface
contains
  subroutine masked(a, b, m, cells, v, n)
    real :: a(:), b(0:9, 10)
    logical :: m(:)
    type(cell) :: cells(10)
    integer :: v(3), n
    where (m)
      a = 1
    elsewhere (a > 2)
      a = a + ramp(n)
    elsewhere
      a = -a
    end where
    forall (i = 1:n:2, j = 1:10, i /= j)
      b(i, j) = b(j, i)
      where (b(i, :) > 0) b(i, :) = 0
    end forall
    a(v) = b(v, 1)
    cells = a
    cells(2:6:2)%x = cells(1:3)%k(2)
    a = [(real(i), i = 1, n)]
    a(1:3) = ramp(3)
    call explicit(a(1:n:2), (n))
  end subroutine

  pure function ramp(n)
    integer, intent(in) :: n
    real :: ramp(n)
    ramp = 1
  end function

  subroutine concurrent(a, n, s)
    real :: a(n, n), s, t, u(4)
    do concurrent (i = 1:n, j = 1:n:2, i > j) local(t) local_init(u) reduce(+:s)
      t = a(i, j) + u(1)
      s = s + t
    end do
    !dir$ unroll 2
    do i = n, 1, -1
      !dir$ prefetch a(i, 1)
      a(i, 1) = 0
    end do
  end subroutine
end module
