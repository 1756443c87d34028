! Branches inside and around compute regions.
subroutine branches(a, n)
  integer :: n, i, j
  real :: a(n, n)
  !$acc parallel loop gang copy(a) private(j)
  rows: do i = 1, n
    if (a(i, 1) < 0) cycle rows
    do j = 1, n
      if (a(i, j) > 10) exit
      if (a(i, j) == 0) goto 10
      a(i, j) = 1 / a(i, j)
10    continue
    end do
    j = 1
    do while (j < n .and. a(i, j) > 0)
      j = j + 1
    end do
    select case (j)
    case (1)
      a(i, 1) = 0
    case (2:5, 9)
      a(i, 1) = 1
    case default
      a(i, 1) = 2
    end select
  end do rows
  !$acc data copy(a)
  do j = 1, 100
    !$acc serial
    if (a(1, 1) > 0) goto 20
    a(1, 1) = 1
20  continue
    !$acc end serial
    if (j > n) exit
  end do
  !$acc end data
  goto (30, 40), n
30 if (n < 0) error stop 'negative size'
40 if (n == 0) stop 1
end subroutine

subroutine concurrent(a, n, total)
  integer :: n, i, j
  real :: a(n, n), total, t
  !$acc parallel loop
  do concurrent (i = 1:n, j = 1:n)
    a(i, j) = i - j
  end do
  !$acc kernels
  do concurrent (i = 1:n)
    a(i, i) = 1
  end do
  !$acc end kernels
  do concurrent (i = 1:n) local(t)
    t = a(i, i)
    a(i, i) = t * t
  end do
  do concurrent (i = 1:n, a(i, 1) > 0) reduce(+:total)
    total = total + a(i, 1)
  end do
end subroutine
