! Whole-array statements, constructors and intrinsics.
subroutine arrays(a, b, v, order, n, ranked)
  integer :: n, order(n), i, place(2)
  real :: a(n, n), b(n, n), v(n), ranked(..)
  real, allocatable :: grown(:)
  complex(8) :: z
  !$acc kernels copy(a, b, v)
  where (a > 0)
    b = log(a)
  elsewhere (a < -1)
    b = exp(a)
  elsewhere
    b = 0
  end where
  forall (i = 1:n, v(i) /= 0) a(i, i) = 1 / v(i)
  v = sum(a, dim=1) + maxval(b)
  !$acc end kernels
  !$acc parallel loop private(z)
  do i = 1, n
    z = cmplx(sin(v(i)), atan2(v(i), 2.0), 8)**2
    v(i) = merge(real(abs(z)), sign(1.0, v(i)), btest(i, 0)) + mod(i, 3) + nint(v(i)) + popcnt(i)
  end do
  a = matmul(transpose(a), cshift(b, 1))
  v(order) = [(real(i), i = 1, n)]
  grown = [v, 1.0, dot_product(v, v), pack(v, v > 0)]
  place = minloc(a)
  if (any(v > 1) .and. all(a < 2)) b(1:2, 1:2) = reshape([1., 2., 3., 4.], [2, 2]) * count(v > 0)
  select rank (ranked)
  rank (0)
    ranked = 0
  rank (1)
    !$acc update device(ranked)
  rank default
    i = rank(ranked)
  end select
end subroutine
