subroutine reductions(a, b, v, w, m, k, n, x)
  real :: a(:, :), b(3, 3), v(:), w(3), x
  logical :: m(:, :)
  integer :: k(2), n
  x = sum(a) + product(v, mask=v > 0) + maxval(a) + minval(v, 1) + dot_product(v, w)
  w = sum(a, dim=2, mask=m)
  v = maxval(a, 1)
  k = maxloc(a, mask=m, back=.true.)
  n = minloc(v, 1) + count(m)
  k = count(m, 1)
  if (any(m) .and. all(any(m, 1))) n = 0
  b = matmul(transpose(a), b)
  w = matmul(b, w)
  b = cshift(b, 1, dim=2) + eoshift(b, n, boundary=x) + reshape(v, [3, 3], pad=w, order=[2, 1])
  v = pack(a, m)
end subroutine

subroutine numbers(z, y, x, i, j)
  complex :: z(4)
  complex(8) :: y
  real :: x
  integer :: i
  integer(8) :: j
  z = -z * conjg(z) / (z + 1) - y
  z%re = x
  x = z(2)%im + abs(y) + sqrt(x) + (x**i) + sign(x, 2.0) + mod(x, 2.0)
  if (z(1) == y) i = nint(x) + popcnt(j) + ishft(i, 2) + floor(x)
  j = transfer(y%re, j)
  i = merge(i, 1, x > 0)
end subroutine

subroutine ranks(a, n)
  real, contiguous :: a(..)
  integer :: n
  interface
    subroutine any_rank(a)
      real :: a(..)
    end subroutine
  end interface
  n = rank(a) + size(a)
  if (is_contiguous(a)) call any_rank(a)
  select rank (a)
  rank (0)
    a = 1
  rank (2)
    a(1, :) = 2
  rank (*)
    n = 0
  rank default
    n = -1
  end select
end subroutine
