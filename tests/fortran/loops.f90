! Every clause of the loop construct, and the cache directive.
subroutine loop_clauses(a, n, chunk)
  integer :: n, chunk, i, j, k
  real :: a(n, n, n)
  !$acc parallel num_gangs(2, 4, 8) copy(a)
  !$acc loop gang(dim: 3)
  do k = 1, n
    !$acc loop gang(dim: 2)
    do j = 1, n
      !$acc loop gang(dim: 1, static: chunk) vector
      do i = 1, n
        a(i, j, k) = 0
      end do
    end do
  end do
  !$acc end parallel
  !$acc parallel loop gang(static: *)
  do k = n, 1, -1
    !$acc loop worker
    do j = 1, n, 2
      !$acc loop vector independent
      do i = 1, n, chunk
        a(i, j, k) = 1
      end do
    end do
  end do
  !$acc parallel loop tile(8, *) gang vector
  do k = 1, n
    do j = 1, n
      !$acc loop seq
      do i = 2, n
        a(i, j, k) = a(i - 1, j, k)
      end do
    end do
  end do
  !$acc parallel loop collapse(3) auto
  do k = 1, n
    do j = 1, n
      do i = 1, n
        a(i, j, k) = i + j + k
      end do
    end do
  end do
  !$acc parallel loop collapse(force: 2)
  do k = 1, n
    a(1, 1, k) = 0
    do j = 2, n
      a(2, j, k) = 3
    end do
  end do
  !$acc kernels loop independent gang(num: 16) worker(num: 2) vector(length: 64)
  do i = 1, n
    a(i, 2, 1) = 5
  end do
  !$acc kernels loop gang(4, static: 2) worker(8) vector(32)
  do i = 1, n
    a(i, 1, 1) = 4
  end do
end subroutine

subroutine cached(a, b, n)
  integer :: n, i
  real :: a(n), b(n)
  !$acc parallel loop copyin(a) copy(b)
  do i = 2, n - 1
    !$acc cache(a(i-1:i+1))
    b(i) = a(i - 1) + a(i + 1)
  end do
  !$acc parallel loop copyin(a) copy(b)
  do i = 1, n
    !$acc cache(readonly: a)
    b(i) = b(i) * a(i)
  end do
end subroutine
