! A routine of each level, each called from where that level is free.
module levels
contains
  real function squared(x)
    !$acc routine seq
    real, value :: x
    squared = x * x
  end function

  subroutine by_vector(a, n)
    !$acc routine vector
    integer :: n, i
    real :: a(n)
    !$acc loop vector
    do i = 1, n
      a(i) = squared(a(i))
    end do
  end subroutine

  subroutine by_worker(a, n)
    !$acc routine worker
    integer :: n, j
    real :: a(n, n)
    !$acc loop worker
    do j = 1, n
      call by_vector(a(:, j), n)
    end do
  end subroutine

  subroutine by_gang(a, n)
    !$acc routine gang
    integer :: n, k
    real :: a(n, n, n)
    !$acc loop gang
    do k = 1, n
      call by_worker(a(:, :, k), n)
    end do
  end subroutine

  subroutine by_gang_rows(a, n)
    !$acc routine gang(dim: 2)
    integer :: n, m
    real :: a(n, n, n, n)
    !$acc loop gang(dim: 2)
    do m = 1, n
      call by_gang(a(:, :, :, m), n)
    end do
  end subroutine

  subroutine drive(a, n)
    integer :: n, k
    real :: a(n, n, n, n)
    !$acc parallel num_gangs(4, 4) copy(a)
    call by_gang_rows(a, n)
    !$acc end parallel
    !$acc parallel loop gang copy(a)
    do k = 1, n
      call by_worker(a(:, :, k, 1), n)
    end do
  end subroutine
end module
