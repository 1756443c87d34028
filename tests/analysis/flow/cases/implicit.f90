subroutine s(a, b, n, x, ch, cl, al, sa, p, z, o, lg)
 type t
  real :: f(5)
  integer :: n
 end type
 real :: a(0:n, 5), b(:), u, v, w, r, e1, e2, pv, q(4), dq
 real, allocatable :: al(:), sa
 real, pointer :: p
 real, optional :: o
 complex :: z
 logical :: lg
 character(3) :: ch
 class(t) :: cl
 type(t) :: x
 common /cb/ u
 equivalence (e1,e2)
 !$acc declare create(dq)
 !$acc data copy(v, q(1:2), x%n, al) no_create(w)
 !$acc parallel
 !$acc loop reduction(+:r) private(pv)
 do i=1,size(b)
   pv = 1
   r = r + a(i,1) + u + v + w + x%n + cl%n + al(i) + sa + p + real(z) + o + e1 + pv + q(1) + dq
   if (lg) ch = 'a'
 end do
 !$acc end parallel
 !$acc end data
 associate(y => q(2), yy => x%n)
 !$acc serial
   y = yy
 !$acc end serial
 end associate
end
