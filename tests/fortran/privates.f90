! Private and firstprivate copies of every kind of variable.
subroutine privates(out, shaped, n)
  type pair
    real :: left, right
  end type
  integer :: n, i
  real :: out(n), shaped(:), scalar, fixed(10), matrix(4, 4), automatic(n)
  real, allocatable :: heap(:), boxed
  real, pointer :: link(:)
  complex :: z
  logical :: flag
  type(pair) :: both
  allocate(heap(n), link(n), boxed)
  !$acc parallel loop private(scalar, fixed, matrix, automatic, z, flag, both)
  do i = 1, n
    scalar = i
    fixed(1) = scalar
    matrix(1, 1) = fixed(1)
    automatic(1) = matrix(1, 1)
    z = automatic(1)
    flag = i > 2
    both%left = real(z)
    if (flag) out(i) = both%left
  end do
  !$acc parallel loop private(heap, link, shaped, boxed, fixed(2:5))
  do i = 1, n
    heap(1) = i
    link(1) = heap(1)
    shaped(1) = link(1)
    fixed(2) = shaped(1)
    out(i) = fixed(2)
  end do
  !$acc parallel firstprivate(scalar, fixed(1:4), matrix, z, flag, both, heap, link, shaped)
  !$acc loop gang private(automatic(1:n))
  do i = 1, n
    automatic(i) = scalar + fixed(1) + matrix(2, 2) + both%right + heap(i) + link(i) + shaped(i)
    out(i) = automatic(i)
  end do
  !$acc end parallel
end subroutine
